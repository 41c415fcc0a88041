// Formats an SPU's call of printf from its local store. Each argument is a quadword, with its value at the front.
#include <stdio.h>
#include <string.h>
#include <sys/spu.h>
#include <sys/spu_thread_printf.h>

typedef struct {
    sys_spu_thread_t thread;
    u32 next;
} Arguments;

static u64 load(sys_spu_thread_t thread, u32 address, u32 size) {
    u64 value = 0;
    sysSpuThreadReadLocalStorage(thread, address, &value, size);
    return value;
}

static u64 take(Arguments* arguments, u32 size) {
    arguments->next += 16;
    return load(arguments->thread, arguments->next - 16, size);
}

// The caller frees the result.
static char* take_string(Arguments* arguments) {
    const u32 address = take(arguments, 4);
    u32 length = 0;
    while (load(arguments->thread, address + length, 1))
        ++length;
    char* text = calloc(length + 1, 1);
    for (u32 i = 0; text && i < length; ++i)
        text[i] = (char)load(arguments->thread, address + i, 1);
    return text;
}

// Prints the conversion whose `%` is just before `at`, and returns where it ends.
static const char* convert(FILE* out, const char* at, Arguments* arguments) {
    char form[64] = "%", *end = form + 1;
    for (; *at && strchr("-+ #0123456789.*", *at) && end < form + 40; ++at) {
        const int number = *at == '*' ? (int)take(arguments, 4) : 0;
        if (number < 0 && end[-1] == '.')
            *--end = 0;
        else
            end += *at == '*' ? sprintf(end, "%d", number) : sprintf(end, "%c", *at);
    }
    // On an SPU only `long long` and `intmax_t` have eight bytes.
    const bool wide = *at == 'j' || strncmp(at, "ll", 2) == 0;
    const char* length = wide ? "ll" : strncmp(at, "hh", 2) == 0 ? "hh" : *at == 'h' ? "h" : "";
    at += strspn(at, "hljztL");
    if (!*at)
        return at;
    sprintf(end, "%s%c", length, *at);

    if (strchr("diouxXcp", *at)) {
        fprintf(out, form, take(arguments, wide ? 8 : 4));
    } else if (strchr("aAeEfFgG", *at)) {
        fprintf(out, form, (ieee64){.u = take(arguments, 8)}.d);
    } else if (*at == 's') {
        char* text = take_string(arguments);
        fprintf(out, form, text);
        free(text);
    } else {
        fputs(*at == '%' ? "%" : form, out);
    }
    return at + 1;
}

// Prints the text, or if there is a `buffer`, leaves it there.
s32 spu_thread_sprintf(char* buffer, sys_spu_thread_t thread, u32 address) {
    Arguments arguments = {thread, address};
    char *format = take_string(&arguments), *text = NULL;
    size_t size = 0;
    FILE* out = format ? open_memstream(&text, &size) : NULL;
    if (out) {
        for (const char* at = format; *at;)
            at = *at == '%' ? convert(out, at + 1, &arguments) : (fputc(*at, out), at + 1);
        fclose(out);
        if (buffer)
            memcpy(buffer, text, size + 1);
        else
            fwrite(text, 1, size, stdout);
    }
    free(text);
    free(format);
    return out ? (s32)size : -1;
}

s32 spu_thread_printf(sys_spu_thread_t thread, u32 address) { return spu_thread_sprintf(NULL, thread, address); }
