//go:build cgo && unix

#include <pthread.h>

#include "_cgo_export.h"

void through_c(uintptr_t handle) { callBack(handle); }

static void *thread_main(void *handle) {
	callBack((uintptr_t)handle);
	return NULL;
}

int from_c_thread(uintptr_t handle) {
	pthread_t thread;
	int error = pthread_create(&thread, NULL, thread_main, (void *)handle);
	return error ? error : pthread_join(thread, NULL);
}
