// Members of one width that overlap in part.
struct __attribute__((packed)) tagged { char tag; int value; };
union view { struct tagged parts; int word; };

void overlap(void)
{
    union view view;
    view.word = 0;
    view.parts.value = -1;
    //@ assert view.word == 0; // violated
}
