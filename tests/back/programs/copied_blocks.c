// The head of this loop is copied to the end of each case, where its load meets the last round's store.
__attribute__((noinline)) static unsigned interpret(const unsigned char* code, unsigned* stack, int step) {
    for (;; stack += step) {
        const unsigned top = stack[0];
        switch (*code++) {
        case 0:
            stack[1] = top * top * top + 1;
            break;
        case 1:
            stack[1] = top * top + top;
            break;
        case 2:
            stack[1] = top * 77777 + 5;
            break;
        case 3:
            stack[1] = top * top * 9 + 5;
            break;
        case 4:
            return top;
        default:
            __builtin_unreachable();
        }
    }
}

unsigned cells[20] = {2};
unsigned char script[] = {0, 1, 4};
volatile int one = 1;

int main(void) { return interpret(script, cells, one) != 90; }
