;; A make-like build over files in memory: a graph of rules, a task for each, and rebuilds that do
;; only what a change demands.
use std.core
use std.core.error
use std.os.async (await_all)

struct Rule { list<str> inputs, fnptr recipe }

struct Project {
   dict<str, str> files
   dict<str, Rule> rules
   ;; For each target, the contents of its inputs when it was last built.
   dict<str, list> built_from
}

impl Project {
   fn rule(self project, str target, list inputs, fnptr recipe) self {
      project.rules[target] = Rule(inputs, recipe)
      project
   }

   fn plan(self project, str goal) list<str> {
      "The targets that `goal` needs, each after its inputs."
      def order = []
      def trail = []
      fn visit(name) {
         if trail.contains(name) {
            raise_error(ERR_VALUE, "cycle: " + join(trail + [name], " -> "))
         }
         if !project.rules.contains(name) {
            if !project.files.contains(name) { raise_error(ERR_NOT_FOUND, f"no rule for {name}") }
            return
         }
         if order.contains(name) { return }
         trail.append(name)
         defer { trail.pop() }
         project.rules[name].inputs.each(visit)
         order.append(name)
      }
      visit(goal)
      order
   }

   fn refresh(self project, str target, list prerequisites) bool {
      "Waits for the tasks of the inputs, and tells whether the target had to be made again."
      await_all(prerequisites)
      def rule = project.rules[target]
      def contents = rule.inputs.map(fn(name) { project.files[name] })
      if project.built_from.get(target) == contents { return false }
      print(f"  making {target}")
      project.files[target] = rule.recipe(contents)
      project.built_from[target] = contents
      true
   }

   fn build(self project, str goal) {
      def tasks = {}
      for target in project.plan(goal) {
         def prerequisites = filter_map(project.rules[target].inputs, fn(name) { tasks[name] })
         tasks[target] = async project.refresh(target, prerequisites)
      }
      def made = await_all(tasks.values()).count_if(bool)
      print(f"  {made} made, {tasks.len - made} up to date")
   }
}

fn without_comments(inputs) {
   def lines = inputs[0].split("\n").map(fn(line) { line.split("#")[0].strip() })
   if lines.contains("oops") { raise_error(ERR_SYNTAX, "stray oops") }
   lines.compact().join(" ")
}

fn bundled_with(separator) {
   fn(inputs) { inputs.join(separator) }
}

fn attempt(str title, Project project, str goal = "release") {
   print(title)
   try {
      project.build(goal)
      print(f"  {goal} = {repr(project.files[goal])}")
   } catch problem {
      print(f"  stopped by {error_kind(problem)}: {error_message(problem)}")
   }
}

fn main() {
   def sources = {
      "main.src": "start  # entry point\nloop",
      "util.src": "# helpers\nswap\nsort",
      "notes.txt": "first release",
   }
   def project = Project(sources, {}, {})
      .rule("main.obj", ["main.src"], without_comments)
      .rule("util.obj", ["util.src"], without_comments)
      .rule("app", ["main.obj", "util.obj"], bundled_with(" + "))
      .rule("manual", ["notes.txt"], fn(inputs) { inputs[0].upper() })
      .rule("release", ["app", "manual"], bundled_with(" | "))

   attempt("from scratch", project)
   attempt("with nothing changed", project)

   sources["util.src"] += "  # only a comment"
   attempt("after a comment", project)

   sources["main.src"] += "\noops"
   attempt("after a mistake", project)

   sources["main.src"] = sources["main.src"].replace("oops", "stop")
   attempt("after the repair", project)

   attempt("with an unknown goal", project, goal = "installer")

   project.rule("notes.txt", ["release"], first)
   attempt("with a cycle", project)
}
