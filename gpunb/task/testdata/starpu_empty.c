// starpu_empty TASKS independent|chain ROUNDS prints the nanoseconds that StarPU takes, in each round, to submit so
// many empty tasks and finish them. STARPU_SCHED and STARPU_NCPU choose its scheduler and its workers.
#include <starpu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void nothing(void* buffers[], void* argument) {}

static struct starpu_perfmodel history = {.type = STARPU_HISTORY_BASED, .symbol = "empty"};

// Filling in a task is StarPU's quickest way to submit one: starpu_task_insert parses its arguments first.
static double run(struct starpu_codelet* codelet, starpu_data_handle_t handle, int tasks) {
  double start = starpu_timing_now();
  for (int i = 0; i < tasks; i++) {
    struct starpu_task* task = starpu_task_create();
    task->cl = codelet;
    task->handles[0] = handle;
    STARPU_CHECK_RETURN_VALUE(starpu_task_submit(task), "starpu_task_submit");
  }
  starpu_task_wait_for_all();
  return 1000 * (starpu_timing_now() - start);
}

int main(int argc, char** argv) {
  if (argc != 4) {
    fprintf(stderr, "usage: %s TASKS independent|chain ROUNDS\n", argv[0]);
    return 2;
  }
  int tasks = atoi(argv[1]), chain = strcmp(argv[2], "chain") == 0, rounds = atoi(argv[3]);
  STARPU_CHECK_RETURN_VALUE(starpu_init(NULL), "starpu_init");

  struct starpu_codelet codelet = {
      .cpu_funcs = {nothing}, .nbuffers = chain, .modes = {chain ? STARPU_RW : STARPU_NONE}};
  // Only dmda reads the model, so the other schedulers are spared the cost of keeping it.
  const char* scheduler = getenv("STARPU_SCHED");
  if (scheduler && strcmp(scheduler, "dmda") == 0) codelet.model = &history;

  long value = 0;
  starpu_data_handle_t handle = NULL;
  if (chain) starpu_vector_data_register(&handle, STARPU_MAIN_RAM, (uintptr_t)&value, 1, sizeof value);

  run(&codelet, handle, tasks);  // calibrates the model and warms the allocator
  for (int round = 0; round < rounds; round++) printf("%.0f\n", run(&codelet, handle, tasks));

  if (chain) starpu_data_unregister(handle);
  starpu_shutdown();
  return 0;
}
