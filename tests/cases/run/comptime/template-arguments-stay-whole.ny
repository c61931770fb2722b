comptime template add(N) { print(N + 100) }
comptime emit add(200u8)
comptime emit add(-128i8)
comptime template size(S) { print(S.len) }
comptime emit size("a\r\nb\r")
comptime template negate(N) { print(-N) }
comptime emit negate(3u8)
