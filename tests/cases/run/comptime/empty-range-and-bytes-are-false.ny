fn pick(x) { x }
if comptime { pick(range(0)) } { print("wrong") } else { print("empty") }
if comptime { range(0, 5, -1) } { print("wrong") } else { print("empty") }
if comptime { range(5, 0, -1) } { print("five") }
if comptime { bytes(0) } { print("wrong") } elif comptime { bytes(1) } { print("one") }
