# ANCHOR: sum
numbers = [1, 2, 3, 4]
print("total:", sum(numbers))
# ANCHOR_END: sum
