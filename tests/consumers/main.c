int count_devices(void);

int main(void)
{
    return count_devices();
}
