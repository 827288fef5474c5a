from kombu import Connection


def test_files_cut_by_a_power_failure_do_not_stop_the_queue(tmp_path):
    (tmp_path / "office.exchange").touch()
    (tmp_path / "0_cut.office.msg").touch()
    folders = dict.fromkeys(["data_folder_in", "data_folder_out", "control_folder"], str(tmp_path))
    options = folders | {"polling_interval": 0.01}
    with Connection(transport="dms.jobs.transport:Transport", transport_options=options) as broker:
        queue = broker.SimpleQueue("office")
        queue.put({"job": 1})
        assert queue.get(timeout=5).payload == {"job": 1}
