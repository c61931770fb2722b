use "../greeting.ny" (greet)

fn test_greets_by_name() { assert_eq(greet("Ada"), "Hello, Ada!") }
