layout record Fork {
   *Fork left = Fork(), ;; error: default
   *Fork right = Fork()
}
print(Fork())
