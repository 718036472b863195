// options: svcomp property=div-by-zero
// Under the competition's conventions, a parameter is an input like any other.
unsigned share(unsigned total, unsigned parts)
{
    return total / parts; // violated
}
