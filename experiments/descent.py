import json

import matplotlib.pyplot as plt

points = [(x / 4, 3 * x / 4 + 1) for x in range(-4, 5)]

# ANCHOR: train
w, b, losses = 0.0, 0.0, []
for step in range(30):
    errors = [(x, w * x + b - y) for x, y in points]
    losses.append(sum(e * e for _, e in errors) / len(points))
    w -= 0.5 * sum(e * x for x, e in errors) / len(points)
    b -= 0.5 * sum(e for _, e in errors) / len(points)
    if step % 10 == 0:
        print(f"step {step}: loss {losses[-1]:.4f}")
# ANCHOR_END: train

# ANCHOR: weights
print(json.dumps({"w": round(w, 2), "b": round(b, 2)}))
# ANCHOR_END: weights

# ANCHOR: table
print("| `x` | `w * x + b` |\n|--:|--:|")
for x in (0, 1, 2):
    print(f"| {x} | **{w * x + b:.1f}** |")
# ANCHOR_END: table

# ANCHOR: plot
plt.figure("loss", figsize=(6, 2.5))
plt.plot(losses)
plt.xlabel("step")
plt.ylabel("loss")
# ANCHOR_END: plot
