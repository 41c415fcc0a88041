#pragma once

#define SYS_APP_HOME "/app_home"
#define SYS_HOST_ROOT "/host_root"
#define SYS_DEV_HDD0 "/dev_hdd0"
#define SYS_DEV_HDD1 "/dev_hdd1"
#define SYS_DEV_MS "/dev_ms"
#define SYS_DEV_BDVD "/dev_bdvd"
#define SYS_DEV_USB "/dev_usb"
