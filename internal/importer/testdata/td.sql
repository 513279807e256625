CREATE TABLE schema_info (key TEXT, value TEXT);
INSERT INTO schema_info VALUES ('version', '38');
CREATE TABLE issues (id TEXT, title TEXT, description TEXT, status TEXT, type TEXT, priority TEXT, points INTEGER, labels TEXT, parent_id TEXT,
  implementer_session TEXT, creator_session TEXT, created_at DATETIME, updated_at DATETIME, closed_at DATETIME, deleted_at DATETIME, due_date TEXT);
INSERT INTO issues VALUES
  ('td-00000a', 'Tide tables', '', 'open', 'epic', 'P1', 0, 'tides,q1', '', '', 'ses_lead', '2026-03-01 10:00:00.123456789+02:00', '2026-03-01 10:00:00', NULL, NULL, '2026-04-01'),
  ('td-00000b', 'Parse heights', 'In metres.', 'closed', 'feature', 'P0', 5, '', 'td-00000a', 'ses_ann', 'ses_lead', '2026-03-01T10:01:00Z', '2026-03-02T09:00:00Z', '2026-03-02T09:00:00Z', NULL, NULL),
  ('td-00000c', 'Round to centimetres', '', 'open', 'bug', 'P2', 1, '', 'td-00000a', '', 'ses_lead', '2026-03-01 10:02:00.5 -0700 MST m=+0.01', '2026-03-02T11:00:00Z', NULL, NULL, NULL),
  ('td-00000d', 'Draw the curve', '', 'in_review', 'task', 'P2', 0, '', '', 'ses_ann', 'ses_lead', '2026-03-01T10:03:00Z', '2026-03-02T12:00:00Z', NULL, NULL, NULL),
  ('td-00000e', 'A mistake', '', 'open', 'task', 'P2', 0, '', '', '', 'ses_lead', '2026-03-01T10:04:00Z', '2026-03-01T10:05:00Z', NULL, '2026-03-01T10:05:00Z', NULL);
CREATE TABLE sessions (id TEXT, name TEXT, agent_type TEXT, context_id TEXT);
INSERT INTO sessions VALUES ('ses_ann', '', 'explicit_ann', 'explicit:ann'), ('ses_lead', '', 'claude-code_41', 'proc:41');
CREATE TABLE session_state (session_id TEXT, focused_issue_id TEXT);
INSERT INTO session_state VALUES ('ses_ann', 'td-00000d');
CREATE TABLE work_sessions (id TEXT, name TEXT, session_id TEXT, started_at DATETIME, ended_at DATETIME);
INSERT INTO work_sessions VALUES ('ws-0001', 'Sweep', 'ses_ann', '2026-03-01T11:00:00Z', '2026-03-01T12:00:00Z'), ('ws-0002', 'Musing', 'ses_ann', '2026-03-01T13:00:00Z', NULL);
CREATE TABLE work_session_issues (id TEXT, work_session_id TEXT, issue_id TEXT);
INSERT INTO work_session_issues VALUES ('wsi_1', 'ws-0001', 'td-00000b'), ('wsi_2', 'ws-0001', 'td-00000c');
CREATE TABLE logs (id TEXT, issue_id TEXT, session_id TEXT, work_session_id TEXT, message TEXT, type TEXT, timestamp DATETIME);
INSERT INTO logs VALUES
  ('lg-1', '', 'ses_ann', 'ws-0001', 'Heights are integers', 'decision', '2026-03-01T11:30:00Z'),
  ('lg-2', 'td-00000c', 'ses_lead', '', 'Rejected: No test', 'progress', '2026-03-02T11:00:00.01Z'),
  ('lg-3', '', 'ses_ann', 'ws-0002', 'A thought', 'progress', '2026-03-01T13:30:00Z'),
  ('lg-4', 'td-ffffff', 'ses_ann', '', 'An orphan', 'progress', '2026-03-01T13:30:00Z');
CREATE TABLE handoffs (id TEXT, issue_id TEXT, session_id TEXT, done TEXT, remaining TEXT, decisions TEXT, uncertain TEXT, timestamp DATETIME);
INSERT INTO handoffs VALUES ('ho-1', 'td-00000b', 'ses_ann', CAST('["Lexer","Units"]' AS BLOB), 'null', '["No floats"]', NULL, '2026-03-01T15:00:00Z');
CREATE TABLE git_snapshots (id TEXT, issue_id TEXT, event TEXT, commit_sha TEXT, branch TEXT, timestamp DATETIME);
INSERT INTO git_snapshots VALUES ('gs-1', 'td-00000b', 'handoff', 'abc1234', 'heights', '2026-03-01T15:00:00.01Z');
CREATE TABLE comments (id TEXT, issue_id TEXT, session_id TEXT, text TEXT, created_at DATETIME);
INSERT INTO comments VALUES ('cm-1', 'td-00000a', 'ses_lead', '潮汐', '2026-03-01T16:00:00Z');
CREATE TABLE issue_reviews (id TEXT, issue_id TEXT, reviewer_session TEXT, decision TEXT, summary TEXT, requested_by_session TEXT, created_at DATETIME, self_review INTEGER);
INSERT INTO issue_reviews VALUES ('rv-1', 'td-00000b', 'ses_ann', 'approved', 'Small', 'ses_ann', '2026-03-02T09:00:00Z', 1);
CREATE TABLE issue_files (id TEXT, issue_id TEXT, file_path TEXT, role TEXT, linked_sha TEXT, linked_at DATETIME);
INSERT INTO issue_files VALUES ('ifl_1', 'td-00000b', 'tide/parse.go', 'implementation', '00', '2026-03-01T14:00:00Z'), ('ifl_2', 'td-00000b', '../secret', 'config', '00', '2026-03-01T14:00:00Z');
CREATE TABLE issue_dependencies (id TEXT, issue_id TEXT, depends_on_id TEXT, relation_type TEXT);
INSERT INTO issue_dependencies VALUES ('dep_1', 'td-00000c', 'td-00000b', 'depends_on');
CREATE TABLE issue_session_history (id TEXT, issue_id TEXT, session_id TEXT, action TEXT);
INSERT INTO issue_session_history VALUES ('h1', 'td-00000c', 'ses_lead', 'created'), ('h2', 'td-00000c', 'ses_ann', 'started');
CREATE TABLE boards (id TEXT, name TEXT, query TEXT, is_builtin INTEGER, view_mode TEXT, created_at DATETIME, updated_at DATETIME);
INSERT INTO boards VALUES ('bd-all-issues', 'All Issues', '', 1, 'swimlanes', '2026-03-01 09:00:00', '2026-03-01 09:00:00'),
  ('bd-0001', 'Sprint 3', 'status != closed', 0, 'backlog', '2026-03-01 09:00:00', '2026-03-01 09:00:00');
CREATE TABLE board_issue_positions (id TEXT, board_id TEXT, issue_id TEXT, position INTEGER, deleted_at DATETIME);
INSERT INTO board_issue_positions VALUES ('bip_1', 'bd-0001', 'td-00000a', 131072, NULL), ('bip_2', 'bd-0001', 'td-00000d', 65536, NULL);
CREATE TABLE notes (id TEXT, title TEXT, content TEXT, created_at TEXT, updated_at TEXT, pinned INTEGER, archived INTEGER);
INSERT INTO notes VALUES ('nt-0001', 'Release', 'Tag first.', '2026-03-01T09:00:00Z', '2026-03-01T09:00:00Z', 1, 0);
CREATE TABLE action_log (id TEXT, session_id TEXT, action_type TEXT, entity_id TEXT, timestamp DATETIME, undone INTEGER);
INSERT INTO action_log VALUES ('al-1', 'ses_lead', 'reject', 'td-00000c', '2026-03-02T11:00:00Z', 0), ('al-2', 'ses_lead', 'reject', 'td-00000a', '2026-03-02T11:00:00Z', 1);
