;; Finds routes over a map with three searches, and compares them. Places are tuples, used as keys.
use std.core

def MAP = """
##############################
#S....#........~~~~..........#
#.###.#.######.~~~~.#######..#
#.#...#......#.~~~~.#.....#..#
#.#.########.#.~~~~.#.###.#..#
#.#..........#.~~~~...#G#.#..#
#.############.~~~~.###.#.#..#
#...,,,,,,,,,,,~~~~.#...#....#
#.#############~~~~.#.######.#
#............................#
##############################
"""

def COSTS = {".": 1, "S": 1, "G": 1, ",": 4, "~": 9}
def STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]

struct Route { list places, int explored }

fn read_map(text) {
   def tiles = {}
   for row, y in text.strip().split("\n") {
      for tile, x in row { tiles[(x, y)] = tile }
   }
   tiles
}

fn locate(tiles, symbol) {
   find_if(tiles.keys(), fn(place) { tiles[place] == symbol })
}

fn neighbours(tiles, place) {
   def [x, y] = place
   STEPS
      .map(fn(step) { (x + step[0], y + step[1]) })
      .filter(fn(next) { COSTS.contains(tiles[next]) })
}

fn retrace(came_from, goal) {
   def places = []
   for(mut place = goal place != nil place = came_from[place]){ places.append(place) }
   places.reverse()
}

;; The fewest steps, whatever they cost.
fn breadth_first(tiles, start, goal) {
   def came_from = {start: nil}
   def frontier = queue([start])
   mut explored = 0
   while !queue_empty(frontier) {
      def place = queue_pop(frontier)
      explored += 1
      if place == goal { return Route(retrace(came_from, goal), explored) }
      for next in neighbours(tiles, place) {
         if came_from.contains(next) { continue }
         came_from[next] = place
         queue_push(frontier, next)
      }
   }
   nil
}

;; The least cost. With an estimate of zero this is Dijkstra's algorithm, and with a better one, A*.
fn cheapest(tiles, start, goal, estimate = fn(_place) { 0 }) {
   def came_from = {start: nil}
   def spent = {start: 0}
   def settled = set()
   def frontier = [(0, start)]
   while frontier {
      def [_, place] = heap_pop(frontier)
      if settled.contains(place) { continue }
      settled.add(place)
      if place == goal { return Route(retrace(came_from, goal), settled.len) }
      for next in neighbours(tiles, place) {
         def cost = spent[place] + COSTS[tiles[next]]
         if spent.contains(next) && spent[next] <= cost { continue }
         spent[next] = cost
         came_from[next] = place
         heap_push(frontier, (cost + estimate(next), next))
      }
   }
   nil
}

fn draw(tiles, route) {
   def on_route = set(route.places[1:-1])
   def rows = group_by(tiles.keys(), fn(place) { place[1] })
   for row in rows.values() {
      print(row.map(fn(place) { on_route.contains(place) ? "*" : tiles[place] }).join())
   }
}

fn summarize(name, tiles, route) {
   if route == nil {
      print(f"{name:<14} no route")
      return
   }
   def cost = route.places.drop(1).map(fn(place) { COSTS[tiles[place]] }) |> sum
   print(f"{name:<14} {route.places.len - 1:3} steps, cost {cost:3}, {route.explored:3} explored")
}

def tiles = read_map(MAP)
def start = locate(tiles, "S")
def goal = locate(tiles, "G")
def distance = fn(place) { abs(place[0] - goal[0]) + abs(place[1] - goal[1]) }

summarize("breadth first", tiles, breadth_first(tiles, start, goal))
summarize("Dijkstra", tiles, cheapest(tiles, start, goal))
def best = cheapest(tiles, start, goal, estimate = distance)
summarize("A*", tiles, best)
draw(tiles, best)

def walled = clone(tiles)
walled[(goal[0], goal[1] + 1)] = "#"
summarize("walled in", walled, cheapest(walled, start, goal))
