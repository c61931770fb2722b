def name = "Ada"
print(f"{{name}}")
