/* opstat's own JSON report, read back as a table. */
#pragma once

/* Every version that was ever written must go on being read. */
#define REPORT_SCHEMA "opstat/1"
#define DIFF_SCHEMA "opstat-diff/1"
