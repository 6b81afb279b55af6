-- Made up, with those columns of rocmProfileData's tables that opstat reads.
PRAGMA page_size = 512;
CREATE TABLE rocpd_metadata (id INTEGER PRIMARY KEY, tag TEXT, value TEXT);
CREATE TABLE rocpd_string (id INTEGER PRIMARY KEY, string TEXT);
CREATE TABLE rocpd_ustring (id INTEGER PRIMARY KEY, string TEXT);
CREATE TABLE rocpd_api (id INTEGER PRIMARY KEY, pid INTEGER, tid INTEGER, start INTEGER, end INTEGER, apiName_id INTEGER,
  args_id INTEGER);
CREATE TABLE rocpd_op (id INTEGER PRIMARY KEY, gpuId INTEGER, queueId INTEGER, start INTEGER, end INTEGER, description_id INTEGER,
  opType_id INTEGER);
CREATE TABLE rocpd_api_ops (id INTEGER PRIMARY KEY, api_id INTEGER, op_id INTEGER);
CREATE TABLE rocpd_copyapi (api_ptr_id INTEGER PRIMARY KEY, size INTEGER);

INSERT INTO rocpd_metadata VALUES (1, 'schema_version', '3');
INSERT INTO rocpd_string VALUES (1, ''), (2, 'UserMarker'), (3, 'hipLaunchKernel'), (4, 'hipMemcpyAsync'), (5, 'OpTable::writeRows'),
  (6, 'gemm(float*)'), (7, 'KernelExecution'), (8, 'CopyHostToDevice');
INSERT INTO rocpd_ustring VALUES (1, ''), (2, 'step'), (3, 'aten::mm, seq = 7, sizes = [[4, 16], [16, 8]]'), (4, 'halfway');
INSERT INTO rocpd_api VALUES (1, 11, 21, 1000, 2000, 2, 2), (2, 11, 21, 1050, 1100, 4, 1), (3, 11, 21, 1200, 1500, 2, 3),
  (4294967300, 11, 21, 1300, 1400, 3, 1), (4294967301, 11, 21, 1600, 1600, 2, 4), (4294967302, 11, 22, 1700, 1900, 5, 1);
INSERT INTO rocpd_op VALUES (1, 2, 0, 1150, 1350, 1, 8), (2, 2, 0, 1450, 1950, 6, 7);
INSERT INTO rocpd_api_ops VALUES (1, 4294967300, 2), (2, 2, 1);
INSERT INTO rocpd_copyapi VALUES (2, 8192);
