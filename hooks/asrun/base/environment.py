"""The fixed environment that every child starts from."""

import os
import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase

from asrun.base import processor

SHORTEST_SECRET = 8  # a shorter value, such as a device's number, is all over the output
# A real folder as placeholder: a program that names it itself is recorded alike on all machines.
TEMPORARY = "/tmp"
# What a process needs to start and to find its libraries.
_UNIX = "PATH HOME TMPDIR TEMP TMP LD_LIBRARY_PATH DYLD_LIBRARY_PATH DYLD_FALLBACK_LIBRARY_PATH"
# There, getpass.getuser and platform.machine read the environment too.
_WINDOWS = """PATH HOME SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT TEMP TMP USERPROFILE APPDATA
    LOCALAPPDATA PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432 USERNAME
    PROCESSOR_ARCHITECTURE NUMBER_OF_PROCESSORS"""
_SYSTEM = (_WINDOWS if os.name == "nt" else _UNIX).split()
# Mirrors, proxies and native toolchains: they decide whether a build works, not its result.
_NETWORK = """CARGO_HTTP_* CARGO_NET_* CARGO_SOURCE_* CARGO_REGISTRIES_*_INDEX
    CARGO_REGISTRIES_*_PROTOCOL HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY SSL_CERT_* CURL_CA_BUNDLE
    GIT_SSL_CAINFO SSH_AUTH_SOCK""".split()
_TOOLS = """CARGO_HOME RUSTUP_HOME CARGO_BUILD_JOBS CARGO_TARGET_*_LINKER PKG_CONFIG PKG_CONFIG_PATH
    PKG_CONFIG_LIBDIR CMAKE LIBCLANG_PATH LIBRARY_PATH CONDA_PREFIX SDKROOT DEVELOPER_DIR
    MACOSX_DEPLOYMENT_TARGET LIB LIBPATH INCLUDE VCINSTALLDIR VSINSTALLDIR VSCMD_ARG_TGT_ARCH
    CUDA_HOME CUDA_PATH CUDA_ROOT CUDA_TOOLKIT_ROOT_DIR CUDA_COMPUTE_CAP CUDNN_LIB NVCC_CCBIN
    CUDARC_CUDA_VERSION CUDAFORGE_HOME CUDAFORGE_THREADS HIP_PATH ROCM_PATH VULKAN_SDK""".split()
# The cc crate reads each of its tools under several names, such as CC_x86_64_apple_darwin.
_TOOLS += [
    form.format(tool)
    for tool in ("CC", "CXX", "AR", "RANLIB", "NVCC")
    for form in ("{}", "HOST_{}", "TARGET_{}", "{}_X86_64[_-]*", "{}_AARCH64[_-]*")
]
_FIXED = {
    "LC_ALL": "C.UTF-8",
    "TZ": "UTC",
    "TERM": "dumb",
    "NO_COLOR": "1",
    "COLUMNS": "80",
    "PYTHONUTF8": "1",
    "PYTHONUNBUFFERED": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONDONTWRITEBYTECODE": "1",
}
_NO_FETCHING = {"RUSTUP_AUTO_INSTALL": "0"}
# The order of a parallel sum changes its last digits.
_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "RAYON_NUM_THREADS": "1",
}


def inherited(patterns: Iterable[str]) -> dict[str, str]:
    wanted = list(patterns)
    return {name: value for name, value in os.environ.items() if _matches(name, wanted)}


def secrets(pass_env: Iterable[str]) -> dict[str, str]:
    """The longest first, since one may hold another."""
    found = sorted(inherited(pass_env).items(), key=lambda item: -len(item[1]))
    return {name: value for name, value in found if len(value) >= SHORTEST_SECRET}


def without_secrets(text: str, pass_env: Iterable[str]) -> str:
    for name, value in secrets(pass_env).items():
        # A number inside a longer one is a coincidence.
        alone = rf"(?<!\d){value}(?!\d)" if value.isdigit() else re.escape(value)
        text = f"${name}".join(re.split(alone, text))
    return text


def temporary_folders() -> dict[str, str]:
    named = [os.environ.get(name, "") for name in ("TMPDIR", "TEMP", "TMP")]
    folders = [folder for folder in (*named, TEMPORARY) if os.path.isabs(folder)]
    spellings = os.path.normpath, os.path.realpath
    return {spell(folder): TEMPORARY for folder in folders for spell in spellings}


def chosen(pass_env: Iterable[str], *, tools: bool = False) -> dict[str, str]:
    """What a child has from the user, as opposed to asrun's fixed values."""
    system = {name: os.environ[name] for name in _SYSTEM if name in os.environ}
    # An empty or relative entry would have this machine's programs looked for among the sources.
    for name in system.keys() & {"PATH", "LD_LIBRARY_PATH"}:
        system[name] = os.pathsep.join(filter(os.path.isabs, system[name].split(os.pathsep)))
    return system | inherited([*pass_env, *(_NETWORK + _TOOLS if tools else ())])


def base() -> dict[str, str]:
    return chosen(()) | _FIXED | _ONE_THREAD | processor.variables()


def for_program(pass_env: Iterable[str], env: Mapping[str, str]) -> dict[str, str]:
    return {**base(), **inherited(pass_env), **env}


def for_command(pass_env: Iterable[str], env: Mapping[str, str]) -> dict[str, str]:
    """The `cargo` on PATH is rustup's, which must find its toolchains and fetch none."""
    return _NO_FETCHING | for_program([*pass_env, "CARGO_HOME", "RUSTUP_HOME"], env)


def for_cargo(channel: str) -> dict[str, str]:
    # Naming the toolchain overrules `rustup override`; a missing one is reported, not fetched.
    toolchain = {"RUSTUP_TOOLCHAIN": channel} if channel else {}
    # A build may take every core: candle compiles its kernels on rayon's threads.
    fixed = {name: value for name, value in base().items() if name not in _ONE_THREAD}
    return fixed | chosen((), tools=True) | toolchain | _NO_FETCHING


def is_for_build(name: str, pass_env: Iterable[str]) -> bool:
    return _matches(name, [*_SYSTEM, *_NETWORK, *_TOOLS, *pass_env])


def hidden(pass_env: Iterable[str], others: Iterable[str]) -> dict[str, str]:
    """What the wrapper hides from `env!`. A proxy's address may hold a password."""
    names = {*inherited(_NETWORK), *others} - inherited(pass_env).keys()
    return {"ASRUN_HIDDEN": " ".join(sorted(n for n in names if n.isidentifier() and n.isascii()))}


def _matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name.upper(), pattern.upper()) for pattern in patterns)
