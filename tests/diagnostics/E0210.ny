fn search() {
   goto done
}
search()
