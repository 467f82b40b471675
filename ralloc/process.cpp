// The start and end of the process and of its threads.

#include <dlfcn.h>
#include <pthread.h>

#include <atomic>
#include <memory>

#include "ralloc/call.h"
#include "ralloc/finding.h"
#include "ralloc/frozen.h"
#include "ralloc/leaks.h"
#include "ralloc/options.h"
#include "ralloc/recorder.h"
#include "ralloc/shared.h"
#include "ralloc/suppressions.h"

namespace shakedown::ralloc {

constinit bool checking = false;
constinit thread_local Thread* this_thread = nullptr;

namespace {

pthread_key_t thread_key;

// If a later destructor of this thread calls the library, it starts and ends once more.
void end_thread(void* thread) {
  this_thread = nullptr;
  delete static_cast<Thread*>(thread);
}

void before_fork() {
  Lock::mutex.lock();
  slabs.mutex().lock();
}

void after_fork_in_parent() {
  slabs.mutex().unlock();
  Lock::mutex.unlock();
}

// A recursive mutex knows its holder, which has a new identity here.
void after_fork_in_child() {
  slabs.mutex().unlock();
  std::construct_at(&Lock::mutex);
  forget_findings_of_parent();
  forget_leaks_of_parent();
}

void start_process() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] {
    const OwnWork work;
    read_options();
    checking = options().checks != 0;
    if (checking) read_suppressions();
    if (checking) start_recording();
    pthread_key_create(&thread_key, end_thread);
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
  });
}

// A driver is closed before the process ends, which is too early to judge leaks or to set the exit status.
[[gnu::constructor]] void stay_loaded() {
  Dl_info module{};
  if (dladdr(&thread_key, &module) != 0 &&
      dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) == nullptr) {
    dlerror();  // It is the program itself.
  }
  start_process();
}

// The priority puts it after the program's own destructors.
[[gnu::destructor(101)]] void end_process() {
  if (!checking) return;
  const Lock lock;
  report_last_trespasses();
  report_leaks();
  if (recording) write_recording();
  exit_if_found();
}

}  // namespace

Thread& start_thread() {
  static constinit std::atomic<uint64_t> threads = 0;
  start_process();
  this_thread = new Thread{++threads};
  if (checking) this_thread->stacks.prepare_for_this_thread();
  pthread_setspecific(thread_key, this_thread);
  return *this_thread;
}

}  // namespace shakedown::ralloc
