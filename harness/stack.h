// Reads the stacks that the sanitizers' runtime prints, which both builds have, and has a process print one.

#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

namespace shakedown {

// These name the first stack in `report` by our own code, in words that do not depend on what was inlined. Each
// is empty if there is no such frame, as when llvm-symbolizer is missing.

// The innermost function that is no small helper.
std::string innermost_function(std::string_view report);

// A function that the stack has many times, for a stack that has overflowed.
std::string recurring_function(std::string_view report);

// The file of the outermost frame below the harness, for a process that was stopped at no particular place.
std::string outermost_file(std::string_view report);

// The outermost function that is a pass.
std::string outermost_pass(std::string_view report);

// Leaves out the frames by which the harness came to call the compiler, and the map of shadow memory.
std::string without_plumbing(std::string_view report);

// Makes this process print its stack when it aborts or traps. The runtime sees to the other signals.
void print_stack_on_abort();

// Starts the runtime's symbolizer now. Children that are forked later use it, and do not each spend a second on reading
// the program's symbols. So only one of them may run at a time.
void share_symbolizer();

// Aborts a child, and waits some seconds for it to print its stack and end. It is not reaped.
void abort_child(pid_t child);

}  // namespace shakedown
