"""The Wayland interfaces that Daimon speaks.

Each has its requests and its events, in opcode order, as `name:arguments`. A list ends at the last one used.
Arguments: `i` signed, `u` unsigned, `f` fixed, `s` string, `a` array, `o` object, `n` new object, `h` file.
"""

_INTERFACES = {
    "wl_display": ("sync:n get_registry:n", "error:uus delete_id:u"),
    "wl_registry": ("bind:usun", "global:usu global_remove:u"),
    "wl_callback": ("", "done:u"),
    "wl_compositor": ("create_surface:n create_region:n", ""),
    "wl_region": ("", ""),
    "wl_shm": ("create_pool:nhi", ""),
    "wl_shm_pool": ("create_buffer:niiiiu destroy:", ""),
    "wl_buffer": ("destroy:", ""),
    "wl_surface": (
        "destroy: attach:oii damage:iiii frame:n set_opaque_region:o set_input_region:o commit: "
        "set_buffer_transform:i set_buffer_scale:i",
        "",
    ),
    "wl_seat": ("get_pointer:n get_keyboard:n", "capabilities:u"),
    "wl_pointer": ("set_cursor:uoii", "enter:uuff leave:uu motion:uff button:uuuu"),
    "wl_keyboard": ("release:", "keymap:uhu enter:uua leave:uu key:uuuu modifiers:uuuuu"),
    "wl_output": ("", "geometry:iiiiissi mode:uiii done: scale:i"),
    "zxdg_output_manager_v1": ("destroy: get_xdg_output:no", ""),
    "zxdg_output_v1": ("destroy:", "logical_position:ii logical_size:ii"),
    "xdg_wm_base": ("destroy: create_positioner:n get_xdg_surface:no pong:u", "ping:u"),
    "xdg_surface": (
        "destroy: get_toplevel:n get_popup:noo set_window_geometry:iiii ack_configure:u",
        "configure:u",
    ),
    "xdg_toplevel": (
        "destroy: set_parent:o set_title:s set_app_id:s show_window_menu:ouii move:ou resize:ouu "
        "set_max_size:ii set_min_size:ii",
        "configure:iia close:",
    ),
    "zwlr_layer_shell_v1": ("get_layer_surface:noous", ""),
    "zwlr_layer_surface_v1": (
        "set_size:uu set_anchor:u set_exclusive_zone:i set_margin:iiii set_keyboard_interactivity:u "
        "get_popup:o ack_configure:u destroy:",
        "configure:uuu closed:",
    ),
    "zwlr_screencopy_manager_v1": ("capture_output:nio", ""),
    "zwlr_screencopy_frame_v1": ("copy:o destroy:", "buffer:uuuu flags:u ready:uuu failed:"),
    "zwlr_virtual_pointer_manager_v1": ("create_virtual_pointer:on", ""),
    "zwlr_virtual_pointer_v1": (
        "motion:uff motion_absolute:uuuuu button:uuu axis:uuf frame: axis_source:u axis_stop:uu "
        "axis_discrete:uufi",
        "",
    ),
    "zwp_virtual_keyboard_manager_v1": ("create_virtual_keyboard:on", ""),
    "zwp_virtual_keyboard_v1": ("keymap:uhu key:uuu modifiers:uuuu", ""),
    # The `ext_` successors of these four have the same messages.
    "zwlr_data_control_manager_v1": ("create_data_source:n get_data_device:no", ""),
    "zwlr_data_control_device_v1": ("set_selection:o", "data_offer:u selection:u"),
    "zwlr_data_control_source_v1": ("offer:s destroy:", "send:sh cancelled:"),
    "zwlr_data_control_offer_v1": ("receive:sh destroy:", "offer:s"),
    "ext_idle_notifier_v1": ("destroy: get_idle_notification:nuo get_input_idle_notification:nuo", ""),
    "org_kde_kwin_idle": ("get_idle_timeout:nou", ""),
    "ext_idle_notification_v1": ("", "idled: resumed:"),
}


def _messages(listing: str) -> list[tuple[str, str]]:
    return [(name, arguments) for name, _, arguments in (word.partition(":") for word in listing.split())]


REQUESTS = {
    interface: {name: (opcode, arguments) for opcode, (name, arguments) in enumerate(_messages(requests))}
    for interface, (requests, _) in _INTERFACES.items()
}
EVENTS = {interface: _messages(events) for interface, (_, events) in _INTERFACES.items()}
