;; Managed code keeps its state in globals, and in one shadow stack. The thread that takes the lock
;; puts its own state there. Frames are copied out only when another thread needs their place.

;; The state of a thread, or of one call from C. `size` bytes of `frames` are roots.
layout Context {
   ptr frames,
   int size,
   int capacity,
   int site,
   int trace_depth,
   ptr stack_limit,
   *Context next,
   *Context previous,
}

def int CONTEXT_SIZE = 64

mut *Context contexts = nil
;; Whose frames are in the shadow stack.
mut *Context resident = nil
;; Below this, the shadow stack holds the globals.
mut ptr frames_start = nil

fn start_switching() {
   frames_start = roots_end()
   take_lock()
   switch_to(new_context())
}

fn new_context() *Context {
   def *Context context = c_malloc(CONTEXT_SIZE)
   if !context { out_of_memory() }
   fill_memory(context, 0, CONTEXT_SIZE)
   context.trace_depth = trace_depth
   context.next = contexts
   if contexts { contexts.previous = context }
   contexts = context
   context
}

fn drop_context(*Context context) {
   if context.next { context.next.previous = context.previous }
   if context.previous { context.previous.next = context.next } else { contexts = context.next }
   if resident == context { resident = nil }
   c_free(context.frames)
   c_free(context)
}

fn save_frames(*Context context, ptr frames, int size) {
   if size > context.capacity {
      context.capacity = size * 2
      context.frames = c_realloc(context.frames, context.capacity)
      if !context.frames { out_of_memory() }
   }
   if size > 0 { copy_memory(context.frames, frames, size) }
   context.size = size
}

;; The last thing before the lock is given up.
fn suspend() *Context {
   resident.site = current_site()
   resident.trace_depth = trace_depth
   resident.stack_limit = stack_limit()
   resident
}

;; The first thing after the lock is taken. The optimizer knows that anything may have changed by a
;; call of this function, and that there may have been a collection.
@noinline
fn switch_to(*Context context) {
   if resident != context {
      if resident {
         save_frames(resident, frames_start, ptr_to_int(roots_end()) - ptr_to_int(frames_start))
      }
      if context.size > 0 { copy_memory(frames_start, context.frames, context.size) }
      set_roots_end(frames_start + context.size)
      context.size = 0
      resident = context
   }
   set_current_site(context.site)
   set_stack_limit(context.stack_limit)
   trace_depth = context.trace_depth
}

fn system_mark_other_threads() {
   for(mut *Context context = contexts context != nil context = context.next){
      mark_from(ptr_to_int(context.frames), ptr_to_int(context.frames) + context.size)
   }
}
