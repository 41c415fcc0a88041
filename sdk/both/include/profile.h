/* IBM's simulator took these as commands to count cycles. Here they do nothing; use `cellar run --cycles`. */
#ifndef _PROFILE_H_
#define _PROFILE_H_

#define prof_clear() ((void)0)
#define prof_start() ((void)0)
#define prof_stop() ((void)0)
#define prof_cp0() prof_clear()
#define prof_cp30() prof_start()
#define prof_cp31() prof_stop()

#endif
