import pytest

from asrun.run.normalize import normalize

PLACES = {
    "/home/li": "~",
    "/home/li/my book": ".",
    "/home/li/.cargo": "$CARGO_HOME",
    "/home/li/.rustup/toolchains/1.95.0": "$TOOLCHAIN",
    "/home/li/.cache/target": "$TARGET",
}
KEPT = None


@pytest.mark.parametrize(
    ("raw", "normal"),
    [
        ("/home/li/my book/a.py and /home/li/notes", "./a.py and ~/notes"),
        ("/home/lisa/a /srv/home/li", KEPT),
        (
            "/home/li/.cargo/registry/src/mirror.example-0123456789abcdef/candle-core-0.11.0/src/op.rs:459:28",
            "candle-core-0.11.0/src/op.rs:459:28",
        ),
        ("/home/li/.cargo/git/checkouts/candle-0123456789abcdef/a1b2c3d/src/op.rs", "candle@a1b2c3d/src/op.rs"),
        (f"/rustc/{'a1' * 20}/library/core/src/ops.rs:2:5", "/rustc/library/core/src/ops.rs:2:5"),
        (
            "/home/li/.rustup/toolchains/1.95.0/lib/rustlib/src/rust/library/core/src/ops.rs:2:5",
            "/rustc/library/core/src/ops.rs:2:5",
        ),
        ("thread 'worker-1' (4242) panicked at a.rs:1:1:", "thread 'worker-1' panicked at a.rs:1:1:"),
        ("thread 'main' (7) has overflowed its stack", "thread 'main' has overflowed its stack"),
        ("   3:     0x55d0c0a1b2c3 - demo::f::h0123456789abcdef", "   3: 0x_ - demo::f::h_"),
        ("std[1a2b3c4d5e6f7a8b]::rt", "std[_]::rt"),
        (
            "'/home/li/.cache/target/debug/deps/demo-0123456789abcdef.long-type-991.txt'",
            "'$TARGET/debug/deps/demo-_.long-type-_.txt'",
        ),
        ("          and 56 others", "          and N others"),
        ("<Net object at 0x7f3a5c0d1e50>", "<Net object at 0x_>"),
        ("bits 0x3ff0000000000000, mask 0xdeadbeef, batch (32) and 3 others", KEPT),
        ("\x1b[1;31mred\x1b[0m\r\n10%\r20%", "red\n10%␍20%"),
    ],
)  # fmt: skip
def test_only_noise_is_removed(raw, normal):
    assert normalize(raw, PLACES) == f"{normal or raw}\n"


def test_a_mask_hides_its_group_or_its_match():
    masks = [r"took (\S+) s", r"run-\d+"]
    assert normalize("took 1.25 s in run-7", {}, masks) == "took <masked> s in <masked>\n"
