// Preloaded into every process of a chaos run. It notes what each fsync made durable, in CHAOS_SYNCS.
// With CHAOS_COUNTER, it counts the calls that change the disk, and stops every process at call CHAOS_CUT_AT.
// The count begins once that file exists: the first `git CHAOS_CUT_FROM` makes it.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static const char *syncs, *counter;
static long cut_at;

__attribute__((constructor)) static void start(int argc, char **argv) {
  const char *from = getenv("CHAOS_CUT_FROM"), *at = getenv("CHAOS_CUT_AT");
  syncs = getenv("CHAOS_SYNCS");
  counter = at ? getenv("CHAOS_COUNTER") : NULL;
  cut_at = at ? atol(at) : 0;
  if (counter && from && argc > 1 && !strcmp(argv[1], from)) close(open(counter, O_WRONLY | O_CREAT, 0600));
}

static void count_call(void) {
  int file = counter ? open(counter, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
  if (file < 0) return;
  long count = write(file, ".", 1) == 1 ? lseek(file, 0, SEEK_CUR) : 0;
  close(file);
  while (count >= cut_at) pause();
}

// The file is read first, since what is written during the sync may miss it. The hash is FNV-1a.
static int sync_and_note(int (*sync_file)(int), int descriptor) {
  count_call();
  struct stat stats;
  if (!syncs || fstat(descriptor, &stats) || !S_ISREG(stats.st_mode)) return sync_file(descriptor);
  char text[64];
  unsigned char bytes[4096];
  uint32_t hash = 2166136261u;
  long size = 0;
  snprintf(text, sizeof text, "/proc/self/fd/%d", descriptor);
  int file = open(text, O_RDONLY | O_CLOEXEC);
  for (long got; (got = read(file, bytes, sizeof bytes)) > 0; size += got)
    for (long index = 0; index < got; index++) hash = (hash ^ bytes[index]) * 16777619u;
  close(file);
  if (sync_file(descriptor)) return -1;

  file = open(syncs, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  int length = snprintf(text, sizeof text, "%lu %ld %u\n", (unsigned long)stats.st_ino, size, hash);
  if (file >= 0 && write(file, text, length) != length) abort();
  close(file);
  return 0;
}

int fsync(int descriptor) { return sync_and_note(REAL(fsync), descriptor); }
int fdatasync(int descriptor) { return sync_and_note(REAL(fdatasync), descriptor); }
int rename(const char *from, const char *to) { return count_call(), REAL(rename)(from, to); }
int link(const char *from, const char *to) { return count_call(), REAL(link)(from, to); }
int unlink(const char *path) { return count_call(), REAL(unlink)(path); }
