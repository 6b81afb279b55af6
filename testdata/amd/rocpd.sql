-- Made up, with those columns of rocprofv3's tables that opstat reads: one process with a GPU, and two steps.
PRAGMA page_size = 512;
CREATE TABLE rocpd_metadata_a (id INTEGER PRIMARY KEY, tag TEXT, value TEXT);
CREATE TABLE rocpd_string_a (id INTEGER PRIMARY KEY, string TEXT);
CREATE TABLE rocpd_info_node_a (id INTEGER PRIMARY KEY, hostname TEXT);
CREATE TABLE rocpd_info_process_a (id INTEGER PRIMARY KEY, pid INTEGER, environment TEXT);
CREATE TABLE rocpd_info_thread_a (id INTEGER PRIMARY KEY, tid INTEGER, name TEXT);
CREATE TABLE rocpd_info_agent_a (id INTEGER PRIMARY KEY, type TEXT, logical_index INTEGER, product_name TEXT);
CREATE TABLE rocpd_info_kernel_symbol_a (id INTEGER PRIMARY KEY, kernel_name TEXT, display_name TEXT);
CREATE TABLE rocpd_event_a (id INTEGER PRIMARY KEY, category_id INTEGER, stack_id INTEGER, extdata TEXT);
CREATE TABLE rocpd_region_a (id INTEGER PRIMARY KEY, pid INTEGER, tid INTEGER, start BIGINT, end BIGINT, name_id INTEGER,
  event_id INTEGER);
CREATE TABLE rocpd_kernel_dispatch_a (id INTEGER PRIMARY KEY, pid INTEGER, agent_id INTEGER, kernel_id INTEGER, stream_id INTEGER,
  start BIGINT, end BIGINT, grid_size_x INTEGER, event_id INTEGER);
CREATE TABLE rocpd_memory_copy_a (id INTEGER PRIMARY KEY, pid INTEGER, start BIGINT, end BIGINT, name_id INTEGER,
  dst_agent_id INTEGER, src_agent_id INTEGER, size INTEGER, stream_id INTEGER, event_id INTEGER);
CREATE VIEW rocpd_info_agent AS SELECT * FROM rocpd_info_agent_a;

INSERT INTO rocpd_metadata_a VALUES (1, 'schema_version', '3');
INSERT INTO rocpd_string_a VALUES (1, 'HIP_RUNTIME_API'), (2, 'MARKER_CORE_RANGE_API'), (3, 'KERNEL_DISPATCH'), (4, 'MEMORY_COPY'),
  (5, 'roctxThreadRangeA'), (6, 'roctxProcessRangeA'), (7, 'hipGraphLaunch'), (8, 'hipMemcpyAsync'),
  (9, 'MEMORY_COPY_DEVICE_TO_HOST');
INSERT INTO rocpd_info_node_a VALUES (1, 'node');
INSERT INTO rocpd_info_process_a VALUES (1, 11, '{"TOKEN": "secret"}');
INSERT INTO rocpd_info_thread_a VALUES (1, 21, 'main');
INSERT INTO rocpd_info_agent_a VALUES (7, 'CPU', 0, 'EPYC'), (8, 'GPU', 2, 'AMD Instinct MI300X');
INSERT INTO rocpd_info_kernel_symbol_a VALUES (1, '_Z4gemmPf.kd', 'gemm(float*)'), (2, 'fill.kd', '__amd_rocclr_fillBufferAligned');
INSERT INTO rocpd_event_a VALUES (1, 2, 1, '{"message": "epoch"}'), (2, 2, 2, '{"message": "step"}'), (3, 1, 3, '{}'),
  (4, 3, 3, '{}'), (5, 3, 3, '{}'), (6, 2, 4, '{"message": "step"}'), (7, 2, 5, '{"message": "save \"it\""}'), (8, 1, 6, '{}'),
  (9, 4, 6, '{}'), (10, 3, 4, '{}');
INSERT INTO rocpd_region_a VALUES (1, 1, 1, 900, 3100, 6, 1), (2, 1, 1, 1000, 2000, 5, 2), (3, 1, 1, 1100, 1200, 7, 3),
  (4, 1, 1, 2000, 3000, 5, 6), (5, 1, 1, 2100, 2400, 5, 7), (6, 1, 1, 2150, 2200, 8, 8);
INSERT INTO rocpd_kernel_dispatch_a VALUES (1, 1, 8, 2, 0, 1250, 1300, 1, 4), (2, 1, 8, 1, 0, 1300, 1900, 64, 5),
  (3, 1, 8, 1, 0, 2600, 2900, 32, 10);
INSERT INTO rocpd_memory_copy_a VALUES (1, 1, 2250, 2500, 9, 7, 8, 4096, 0, 9);
