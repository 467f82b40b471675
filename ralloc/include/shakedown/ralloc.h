/* The allocation functions of libshakedown-ralloc, for a program that has no ralloc.h. One that has keeps its own, and
 * includes only checks.h.
 *
 * Every block has one owner, or none if that is null, and is freed with it. A function that cannot allocate returns
 * null or false, and leaves its arguments as they were. A tree belongs to one thread at a time.
 */

#ifndef SHAKEDOWN_RALLOC_H
#define SHAKEDOWN_RALLOC_H

/* NOLINTBEGIN(modernize-*): this is C. */
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define SHAKEDOWN_PRINTF(position) __attribute__((__format__(__printf__, position, (position) + 1)))

/* Blocks are aligned to 16 bytes. A `z` in a name means zeroed. */
void* ralloc_context(const void* owner);
void* ralloc_size(const void* owner, size_t size);
void* rzalloc_size(const void* owner, size_t size);
void* ralloc_array_size(const void* owner, size_t size, unsigned count);
void* rzalloc_array_size(const void* owner, size_t size, unsigned count);
void* ralloc_memdup(const void* owner, const void* bytes, size_t size);
void* ralloc_autofree_context(void); /* One for the process, which is freed at exit. */

#define ralloc(owner, type) ((type*)ralloc_size(owner, sizeof(type)))
#define rzalloc(owner, type) ((type*)rzalloc_size(owner, sizeof(type)))
#define ralloc_array(owner, type, count) ((type*)ralloc_array_size(owner, sizeof(type), count))
#define rzalloc_array(owner, type, count) ((type*)rzalloc_array_size(owner, sizeof(type), count))

/* A resized block keeps its owner, children and destructor, and may move. `owner` is used only if `block` is null. */
void* reralloc_size(const void* owner, void* block, size_t size);
void* rerzalloc_size(const void* owner, void* block, size_t old_size, size_t size);
void* reralloc_array_size(const void* owner, void* block, size_t size, unsigned count);
void* rerzalloc_array_size(const void* owner, void* block, size_t size, unsigned old_count, unsigned count);

#define reralloc(owner, block, type, count) ((type*)reralloc_array_size(owner, block, sizeof(type), count))
#define rerzalloc(owner, block, type, old_count, count) \
  ((type*)rerzalloc_array_size(owner, block, sizeof(type), old_count, count))

/* A block's destructor runs once its children are gone, and the newest child goes first. */
void ralloc_free(void* block);
void ralloc_set_destructor(const void* block, void (*destructor)(void*));
void ralloc_steal(const void* owner, void* block);
void ralloc_adopt(const void* owner, void* old_owner); /* Steals all of its children. */
void* ralloc_parent(const void* block);

/* Of a block and all that it owns. The size leaves out headers, and the flag the line for each block. */
enum { RALLOC_PRINT_INFO_SUMMARY_ONLY = 1 };
size_t ralloc_total_size(const void* block);
void ralloc_print_info(FILE* file, const void* block, unsigned flags);

/* Strings. To rewrite a tail is to print at `*start`, which then moves to the new end. */
char* ralloc_strdup(const void* owner, const char* text);
char* ralloc_strndup(const void* owner, const char* text, size_t most);
bool ralloc_strcat(char** string, const char* text);
bool ralloc_strncat(char** string, const char* text, size_t most);
bool ralloc_str_append(char** string, const char* text, size_t string_length, size_t text_length);
char* ralloc_asprintf(const void* owner, const char* format, ...) SHAKEDOWN_PRINTF(2);
char* ralloc_vasprintf(const void* owner, const char* format, va_list arguments);
bool ralloc_asprintf_append(char** string, const char* format, ...) SHAKEDOWN_PRINTF(2);
bool ralloc_vasprintf_append(char** string, const char* format, va_list arguments);
bool ralloc_asprintf_rewrite_tail(char** string, size_t* start, const char* format, ...) SHAKEDOWN_PRINTF(3);
bool ralloc_vasprintf_rewrite_tail(char** string, size_t* start, const char* format, va_list arguments);

/* A linear context lays its children end to end, aligned to 8 bytes. They own nothing, and are freed only with it. */
typedef struct linear_ctx linear_ctx;
typedef struct {
  unsigned min_buffer_size;
} linear_opts;

linear_ctx* linear_context(void* owner);
linear_ctx* linear_context_with_opts(void* owner, const linear_opts* options);
void linear_free_context(void* context);
void ralloc_steal_linear_context(void* owner, void* context);
void* ralloc_parent_of_linear_context(void* context);
void* linear_alloc_child(void* context, unsigned size);
void* linear_zalloc_child(void* context, unsigned size);
void* linear_alloc_child_array(void* context, size_t size, unsigned count);
void* linear_zalloc_child_array(void* context, size_t size, unsigned count);
void* linear_memdup(void* context, const void* bytes, size_t size);
char* linear_strdup(void* context, const char* text);
bool linear_strcat(void* context, char** string, const char* text);
char* linear_asprintf(void* context, const char* format, ...) SHAKEDOWN_PRINTF(2);
char* linear_vasprintf(void* context, const char* format, va_list arguments);
bool linear_asprintf_append(void* context, char** string, const char* format, ...) SHAKEDOWN_PRINTF(3);
bool linear_vasprintf_append(void* context, char** string, const char* format, va_list arguments);
bool linear_asprintf_rewrite_tail(void* context, char** string, size_t* start, const char* format, ...)
    SHAKEDOWN_PRINTF(4);
bool linear_vasprintf_rewrite_tail(void* context, char** string, size_t* start, const char* format, va_list arguments);

/* The older spelling, in which a linear context is a "parent" with `size` bytes of its own. */
void* linear_alloc_parent(void* owner, unsigned size);
void* linear_zalloc_parent(void* owner, unsigned size);
void linear_free_parent(void* context);
void ralloc_steal_linear_parent(void* owner, void* context);
void* ralloc_parent_of_linear_parent(void* context);
void* linear_realloc(void* context, void* child, unsigned size);

/* The end of a sweep frees each child of a gc context that was neither marked nor made since its start. */
typedef struct gc_ctx gc_ctx;

gc_ctx* gc_context(const void* owner);
void* gc_alloc_size(void* context, size_t size, size_t alignment);
void* gc_zalloc_size(void* context, size_t size, size_t alignment);
void gc_free(void* child);
gc_ctx* gc_get_context(void* child);
void gc_sweep_start(void* context);
void gc_mark_live(void* context, const void* child);
void gc_sweep_end(void* context);

#undef SHAKEDOWN_PRINTF

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
