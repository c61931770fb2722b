;; Standard input and the general case of `print`.

use std.internal.documents as documents

def int _BUFFER_SIZE = 4096
def int _LINE_FEED = 10

;; The part of the buffer that has come from the host and has not been handed out.
mut int _unread_start = 0
mut int _unread_stop = 0
mut bool _has_read_a_line = false

fn _buffer() ptr { rt.reserve(4096) }

fn write_all(int stream, list arguments) {
   def str separator = _option(arguments, "sep", " ")
   mut bool started = false
   for argument in arguments {
      if _is_option(argument, "sep") || _is_option(argument, "end") { continue }
      if started { rt.write_str(stream, separator) }
      rt.write_value(stream, argument)
      started = true
   }
   rt.write_str(stream, _option(arguments, "end", "\n"))
}

fn _is_option(any argument, str name) bool {
   rt.is_kwarg(argument) && rt.kwarg_name(argument) == name
}

fn _option(list arguments, str name, str default) str {
   for argument in arguments {
      if _is_option(argument, name) { return to_str(rt.kwarg_value(argument)) }
   }
   default
}

fn _has_input() bool {
   if _unread_start < _unread_stop { return true }
   _unread_start = 0
   _unread_stop = rt.host_read(_buffer(), _BUFFER_SIZE)
   _unread_stop > 0
}

fn poll_byte() int {
   if _unread_start == _unread_stop && rt.host_input_ready() == 0 { return 0 }
   if !_has_input() { return 0 }
   _unread_start += 1
   rt.peek8(_buffer() + _unread_start - 1)
}

fn _hand_out(rt.Text text, int stop) {
   rt.text_memory(text, _buffer() + _unread_start, stop - _unread_start)
   _unread_start = stop
}

fn input(str prompt = "") any {
   "Writes `prompt`, then reads a line of standard input without its line end; nil at the end.
   The first line loses its byte order mark, and panics if that is UTF-16's."
   if prompt != "" { rt.write_str(1, prompt) }
   if !_has_input() { return nil }
   if _has_read_a_line { return _read_line() }
   _has_read_a_line = true
   def str first = _read_line()
   if documents.has_utf16_mark(first) { panic("standard input is UTF-16; save it as UTF-8") }
   rt.str_span(first, documents.start_of(first), first.len)
}

fn _read_line() str {
   def rt.Text line = rt.text_new()
   while _has_input() {
      mut int stop = _unread_start
      while stop < _unread_stop && rt.peek8(_buffer() + stop) != _LINE_FEED { stop += 1 }
      _hand_out(line, stop)
      if stop < _unread_stop {
         _unread_start += 1
         return _without_carriage_return(rt.text_finish(line))
      }
   }
   rt.text_finish(line)
}

fn _without_carriage_return(str line) str {
   rt.str_matches_at(line, line.len - 1, "\r") ? rt.str_span(line, 0, line.len - 1) : line
}

fn read_stdin() str {
   "All that is left of standard input."
   def rt.Text rest = rt.text_new()
   while _has_input() { _hand_out(rest, _unread_stop) }
   rt.text_finish(rest)
}
