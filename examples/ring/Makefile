last: main.o libring.a
	$(CC) $^ -o $@

libring.a: ring.o
	$(AR) rcs $@ $^

main.o ring.o: ring.h

clean:
	rm -f last *.o *.a *.vouch[.-]*
