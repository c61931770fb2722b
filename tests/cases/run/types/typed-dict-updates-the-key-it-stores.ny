def dict<int, int> whole = {}
for x in [1.2, 1.7, 1.9] { whole[x] += 1 }
def dict<u8, int> low = {}
fn hit(int key) { low[key] += 1 }
hit(300)
hit(300)
def dict<f32, int> single = {0.1: 2}
single[0.1] *= 3
print(whole, low, single[0.1f32], low[300])
fn count(?dict<str, int> d) {
   d["a"] += 1
   print(d)
}
count({})
