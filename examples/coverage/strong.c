/*@ requires count >= 0 && \valid_read(text + (0 .. count - 1));
    ensures 0 <= \result <= count;
    ensures \forall integer k; 0 <= k < \result ==> text[k] == ' ';
    ensures \result < count ==> text[\result] != ' '; */
int skip_blanks(const char *text, int count)
{
    int i = 0;
    /*@ loop invariant 0 <= i <= count;
        loop invariant \forall integer k; 0 <= k < i ==> text[k] == ' '; */
    while (i < count && text[i] == ' ')
        i++;
    return i;
}
