/* A program that knows nothing of trc, for -finstrument-functions. */
static int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

int main(void)
{
    return fibonacci(10) != 55;
}
