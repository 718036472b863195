// A clause that a write breaks is reported there, and gets no note that it is proved.
int count(int limit)
{
    int last = 0;
    //@ loop assigns index;
    for (int index = 0; index < limit; index++)
        last = 1; // violated
    return last;
}
