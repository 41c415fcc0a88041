#include <net/net.h>
