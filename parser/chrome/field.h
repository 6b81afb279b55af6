/* The members of a trace event that opstat tells apart. */
#pragma once

enum field {
    FIELD_PH,
    FIELD_PID,
    FIELD_TID,
    FIELD_CAT,
    FIELD_NAME,
    FIELD_TS,
    FIELD_DUR,
    FIELD_ARGS,
    FIELD_ID,
    FIELD_ID2,
    FIELD_SCOPE,
    FIELD_EVENTS, /* "traceEvents": this is no event but a whole trace, and the scan fails here */
    FIELD_OTHER,
    FIELD_NONE, /* before the first, and after the last */
    FIELD_COUNT,
};
