// An annotation between a statement's heading and its body belongs to the body.
void in_while(void)
{
    int i = 0;
    while (i < 3)
        //@ check i < 3; // proved
        //@ check i == 0; // violated
        i++;
}

void in_for(void)
{
    int sum = 0;
    for (int i = 0; i < 3; i++)
        //@ check i == 0; // violated
        sum = i;
}

void in_do(void)
{
    int i = 0;
    do
        //@ check i == 0; // violated
        i++;
    while (i < 3);
}

void before_brace(void)
{
    int i = 0;
    while (i < 3) //@ check i == 0; // violated
    {
        i++;
    }
}

void in_else(int n)
{
    int m = 0;
    if (n)
        m = 1;
    else
        //@ check n == 0 && m == 0; // proved
        //@ check n != 0; // violated
        m = 2;
}

void nested(void)
{
    int i = 0;
    while (i < 3)
        //@ loop invariant i <= 3; // proved
        while (i < 3)
            i++;
}
