// What linking.cmake puts in place of some calls of the libraries, in a program that is wholly static.
#include <netdb.h>

extern "C" {

// It must load no shared library, which would bring a second C library with it. libcrypto and SQLite would,
// for features that edhs does not use, and so would openssl.cnf, which is written for the system's libcrypto.
void* __wrap_dlopen(const char*, int) { return nullptr; }
int __wrap_CONF_modules_load_file_ex(void*, const char*, const char*, unsigned long) { return 1; }
int __wrap_getaddrinfo(const char*, const char*, const addrinfo*, addrinfo**) { return EAI_FAIL; }
hostent* __wrap_gethostbyname(const char*) { return nullptr; }

// With its frames registered, the first exception sorts them all, for milliseconds. Without, the unwinder
// takes the linker's sorted table, as it does in any other program.
void __wrap___register_frame_info(const void*, void*) {}
void* __wrap___deregister_frame_info(const void*) { return nullptr; }
}
