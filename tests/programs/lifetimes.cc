// Records, under TRC_OUTPUT, before main() and while a thread is torn down.
#include <pthread.h>
#include <thread>
#include <trc.h>

namespace
{

struct Global {
    Global() noexcept
    {
        TRC_SCOPE("constructor");
    }
} global;

struct PerThread {
    ~PerThread()
    {
        TRC_SCOPE("thread_local destructor");
    }
};

pthread_key_t key;

// Setting the key again has the destructor called in a second round, after the recorder's own.
void destroy_value(void *value)
{
    TRC_SCOPE("key destructor");
    if (value == &global)
        pthread_setspecific(key, &key);
}

void work()
{
    thread_local const PerThread per_thread;
    pthread_setspecific(key, &global);
    TRC_SCOPE("work");
}

} // namespace

int main()
{
    pthread_key_create(&key, destroy_value);
    std::thread(work).join();
}
