/* The fuzz targets put their text in place of these annotations. A unit knows only the names that
   an annotation mentions, so each mentions all that are in scope. */
#define N 8
#define MAX(a, b) ((a) > (b) ? (a) : (b))

typedef unsigned long size_t;
enum colour { RED, GREEN };
struct point { int x, y : 3; struct point *next; char b[N]; union { short u; float f; }; };

int g, v[N][2];
struct point s;

/*@ lemma names: g + v + s + N + MAX(RED, GREEN) + (size_t)sizeof(struct point); */

/*@ requires a + n + p + x + y + d + g + v + s + N + MAX(RED, GREEN) + (size_t)sizeof(struct point); */
int f(int *a, size_t n, struct point *p, int x, unsigned char y, double d)
{
    long long i = 0;
    _Bool b = 0;
    /*@ loop invariant a + n + p + x + y + d + i + b + g + v + s + N + MAX(RED, GREEN) + (size_t)0; */
    while (i < x)
        i++;
    /*@ assert a + n + p + x + y + d + i + b + g + v + s + N + MAX(RED, GREEN) + (size_t)sizeof(struct point); */
    return b;
}
