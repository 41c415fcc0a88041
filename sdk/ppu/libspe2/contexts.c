// Contexts, gangs and images: the objects that need memory of the program's.
#include "host.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

/// The host knows an object by its address.
static void* kept_unless_refused(void* object, long result) {
    if (result != -1)
        return object;
    free(object);
    return NULL;
}

static int freed_unless_refused(void* object, long result) {
    if (result != -1)
        free(object);
    return result;
}

spe_context_ptr_t spe_context_create(unsigned flags, spe_gang_context_ptr_t gang) {
    spe_context_ptr_t spe = calloc(1, sizeof *spe);
    return spe ? kept_unless_refused(spe, HOST(context_create, spe, flags, gang)) : NULL;
}

spe_context_ptr_t spe_context_create_affinity(unsigned flags, spe_context_ptr_t neighbour,
                                              spe_gang_context_ptr_t gang) {
    spe_context_ptr_t spe = calloc(1, sizeof *spe);
    return spe ? kept_unless_refused(spe, HOST(context_create_affinity, spe, flags, gang, neighbour)) : NULL;
}

int spe_context_destroy(spe_context_ptr_t spe) { return freed_unless_refused(spe, HOST(context_destroy, spe)); }

spe_gang_context_ptr_t spe_gang_context_create(unsigned flags) {
    spe_gang_context_ptr_t gang = calloc(1, sizeof *gang);
    return gang ? kept_unless_refused(gang, HOST(gang_context_create, gang, flags)) : NULL;
}

int spe_gang_context_destroy(spe_gang_context_ptr_t gang) {
    return freed_unless_refused(gang, HOST(gang_context_destroy, gang));
}

struct opened_image {
    spe_program_handle_t handle;
    size_t size;
};

static int map_image(struct opened_image* image, int file) {
    struct stat status;
    if (fstat(file, &status) == -1)
        return -1;
    if (!(status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)))
        return fail(EACCES);
    void* bytes = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED)
        return -1;
    *image = (struct opened_image){{sizeof image->handle, bytes, NULL}, status.st_size};
    return 0;
}

static int open_image(struct opened_image* image, const char* path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file == -1)
        return -1;
    const int mapped = map_image(image, file);
    close(file);
    if (mapped == -1)
        return -1;
    const int checked = HOST(image_check, image->handle.elf_image, image->size, path);
    if (checked == -1)
        munmap(image->handle.elf_image, image->size);
    return checked;
}

spe_program_handle_t* spe_image_open(const char* path) {
    struct opened_image* image = malloc(sizeof *image);
    return image ? kept_unless_refused(image, open_image(image, path)) : NULL;
}

int spe_image_close(spe_program_handle_t* program) {
    struct opened_image* image = (struct opened_image*)program;
    return image ? freed_unless_refused(image, munmap(program->elf_image, image->size)) : fail(EINVAL);
}

int spe_program_load(spe_context_ptr_t spe, spe_program_handle_t* program) {
    if (HOST(program_load, spe, program) == -1)
        return -1;
    spe->handle = *program;
    return 0;
}
