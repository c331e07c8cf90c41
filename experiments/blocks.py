words = set("to be or not to be".split())  # (1)!
print("words:", sorted(words))  # (2)!
