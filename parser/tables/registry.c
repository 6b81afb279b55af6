#include "parser/tables/registry.h"

extern const struct reader pytorch_table_reader, nsys_stats_reader, rocprof_stats_reader,
    rocprof_trace_reader, trtexec_reader, onednn_reader, paddle_report_reader, mxnet_dumps_reader,
    cgt_reader, stan_reader, trtexec_log_reader, paddle_summary_reader, folded_reader;

const struct reader *const table_readers[] = {
    &pytorch_table_reader,
    &nsys_stats_reader,
    &rocprof_stats_reader,
    &rocprof_trace_reader,
    &trtexec_reader,
    &onednn_reader,
    &paddle_report_reader,
    &mxnet_dumps_reader,
    &cgt_reader,
    &stan_reader,
    &trtexec_log_reader,
    &paddle_summary_reader,
    &folded_reader, /* whose probe is the loosest */
    NULL,
};
