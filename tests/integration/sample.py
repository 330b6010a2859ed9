"""The integration tests that CI runs again through the real Ansible, inside the controller and as modules."""

# For each cloud module, tests that call it: its main job, and a failure or a refusal.
SAMPLE = {
    "volume": ["test_life_of_a_volume", "test_odd_names_stay_text", "test_one_failure_does_not_stop_the_others"],
    "server_volume": ["test_attach_and_detach", "test_rolled_back_detach"],
    "volume_info": ["test_a_shelved_server_still_holds_its_volume", "test_unknown_references_are_errors"],
    "volume_snapshot": ["test_snapshots_that_cannot_go_are_reported"],
    "volume_backup": ["test_backup_of_a_snapshot_outlives_the_volume"],
    "volume_snapshot_info": ["test_retention_touches_only_its_series_on_its_volume[snapshot]"],
    "volume_backup_info": ["test_age_is_that_of_the_data"],
    "server_boot": ["test_root_from_an_existing_volume", "test_options_reach_nova"],
    "volume_orphan_info": ["test_approval_deletes_those_ids_that_are_still_orphans"],
    "volume_quota_info": ["test_limits_use_and_room"],
    "volume_cleanup": ["test_cascade_and_backup_first"],
    **dict.fromkeys(("volume_type", "volume_type_encryption", "volume_type_info"), ("test_encryption_of_a_type",)),
    "volume_type_access": ["test_access_to_a_type"],
    "volume_service_info": ["test_services"],
    "volume_retype": ["test_retype"],
    "volume_image_metadata": ["test_image_metadata_merges"],
    "volume_manage": ["test_a_volume_is_unmanaged_and_managed_again"],
    "volume_transfer": ["test_volumes_are_transferred_with_their_snapshots"],
    "volume_image": ["test_an_upload_survives_a_lost_reply_and_rivals"],
}
