trait Make { fn make() int }
trait Weigh { fn weigh(any item) int }
make() ;; error: argument
weigh() ;; error: argument
def maker = make ;; error: argument
