total = 0.0
for _ in range(10):
    total += 0.1
print("sum:", total)
