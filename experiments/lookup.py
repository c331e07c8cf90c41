from timeit import repeat

numbers = range(100_000)
for name, items in {"list": list(numbers), "set": set(numbers)}.items():
    seconds = min(repeat("-1 in items", globals={"items": items}, number=10)) / 10
    print(f"{name} us: {seconds * 1e6:.2f}")
print("items:", len(numbers))
