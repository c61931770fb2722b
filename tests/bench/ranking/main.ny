;; Queries over a list of records, written with closures: filter, sort by a key, map and reduce.
use std.core

def int OFFERS = 4000
def int QUERIES = 700

struct Offer { int id, int price, int distance, int stars }

mut int seed = 20240229

fn random_below(int bound) int {
   seed = seed * 48271 % 2147483647
   seed % bound
}

fn query(list<Offer> offers, int budget, int fussiness) int {
   def list<Offer> affordable = offers.filter(fn(Offer offer) bool { offer.price <= budget })
   def list<Offer> ranked = sorted(affordable, fn(Offer offer) int {
      offer.price + offer.distance * 3 - offer.stars * fussiness
   })
   def list<int> ids = ranked.map(fn(Offer offer) int { offer.id })
   ids.reduce(0, fn(int digest, int id) int { (digest * 31 + id) & 0xffffffff })
}

fn main() {
   def list<Offer> offers = []
   for id in range(OFFERS) {
      def int price = random_below(1000)
      def int distance = random_below(200)
      offers.append(Offer(id, price, distance, random_below(6)))
   }
   mut int total = 0
   for _ in range(QUERIES) {
      def int budget = random_below(1000)
      total += query(offers, budget, random_below(100))
   }
   print(total)
}
