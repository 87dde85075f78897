(* Every ErrorID. docs/motion.md says what to do about each.
   A failed test's report shows the name, and the comment that follows it. *)

VAR_GLOBAL CONSTANT
  MC_NO_ERROR : WORD := 16#0000;

  // A block's input is wrong
  MC_BAD_POSITION : WORD := 16#0101;
  MC_BAD_VELOCITY : WORD := 16#0102;
  MC_BAD_ACCELERATION : WORD := 16#0103;
  MC_BAD_DECELERATION : WORD := 16#0104;
  MC_BAD_JERK : WORD := 16#0105;
  MC_UNSUPPORTED_BUFFER_MODE : WORD := 16#0106;
  MC_BAD_DISTANCE : WORD := 16#0107;
  MC_UNSUPPORTED_DIRECTION : WORD := 16#0108;
  MC_UNSUPPORTED_EXECUTION_MODE : WORD := 16#0109;
  MC_UNSUPPORTED_SOURCE : WORD := 16#010A;
  MC_BAD_VELOCITY_FACTOR : WORD := 16#010B;
  MC_BAD_ACCELERATION_FACTOR : WORD := 16#010C;
  MC_BAD_JERK_FACTOR : WORD := 16#010D;
  MC_BAD_WINDOW : WORD := 16#010E;

  // The axis cannot do that now
  MC_AXIS_DISABLED : WORD := 16#0201;  // Wait for MC_Power.Status
  MC_AXIS_IN_ERROR_STOP : WORD := 16#0202;
  MC_AXIS_STOPPING : WORD := 16#0203;
  MC_AXIS_HOMING : WORD := 16#0204;
  MC_AXIS_MOVING : WORD := 16#0205;  // Homing, a group move and mcRampIn start from rest
  MC_AXIS_NOT_HOMED : WORD := 16#0206;
  MC_NEGATIVE_DISABLED : WORD := 16#0207;
  MC_POSITIVE_DISABLED : WORD := 16#0208;
  MC_BUFFER_FULL : WORD := 16#0209;  // One command may wait behind the running one
  MC_AXIS_IN_GROUP_MOTION : WORD := 16#020A;  // Only MC_Stop takes it from its group's move
  MC_NO_PROBE : WORD := 16#020B;  // The axis has no probe pin

  // Limits
  MC_SOFT_LIMIT_NEGATIVE : WORD := 16#0301;
  MC_SOFT_LIMIT_POSITIVE : WORD := 16#0302;
  MC_LIMIT1_NEGATIVE : WORD := 16#0311;  // The switch is struck, or its wire is cut
  MC_LIMIT1_POSITIVE : WORD := 16#0312;  // The switch is struck, or its wire is cut
  MC_LIMIT2_NEGATIVE : WORD := 16#0321;  // The switch is struck, or its wire is cut
  MC_LIMIT2_POSITIVE : WORD := 16#0322;  // The switch is struck, or its wire is cut
  MC_LIMITS_AT_BOTH_ENDS : WORD := 16#0330;  // Check the switches' wiring and supply

  // The position loop
  MC_FOLLOWING_ERROR : WORD := 16#0401;  // Check for a jam, the supply and the encoder
  MC_EFFORT_WITHOUT_COUNTS : WORD := 16#0402;  // Check for a dead encoder, a jam or a load
  MC_NOT_IN_POSITION : WORD := 16#0403;  // Not in position_window within settle_timeout
  MC_DRIVE_ALARM : WORD := 16#0404;  // Read the drive's own display, and check its alarm wire
  MC_COUNTS_LOST : WORD := 16#0405;  // Index pulses are not whole turns apart

  // Homing
  MC_HOME_SWITCH_NOT_FOUND : WORD := 16#0501;  // No cam from one limit 1 to the other
  MC_HOME_SWITCH_STUCK : WORD := 16#0502;  // Still on after max_cam_length, or at a limit
  MC_HOME_SWITCH_LOST : WORD := 16#0503;  // It did not come on again after backing off
  MC_HOME_EDGE_NOT_FOUND : WORD := 16#0504;  // The switch did not change on the slow approach
  MC_HOME_INDEX_NOT_FOUND : WORD := 16#0505;  // No pulse within 1.2 turns of the edge
  MC_HOME_INDEX_TOO_CLOSE : WORD := 16#0506;  // Within a tenth of a turn of the cam's edge
  MC_HOME_TIMEOUT : WORD := 16#0507;  // One phase took longer than homing.timeout
  MC_HOME_SWITCH_NOISY : WORD := 16#0508;  // Check its wiring, or raise debounce

  // Gears and cams
  MC_BAD_RATIO : WORD := 16#0601;
  MC_SLAVE_IS_ITS_OWN_MASTER : WORD := 16#0602;  // Directly, or through other slaves
  MC_NOT_COUPLED : WORD := 16#0603;
  MC_SLAVE_TOO_FAST : WORD := 16#0604;  // Its master asks for over max_velocity or quick_stop
  MC_BAD_CAM_TABLE : WORD := 16#0611;  // It needs 2 to 16 finite points, with Master rising
  MC_CAM_SEAM_NOT_SMOOTH : WORD := 16#0612;  // A periodic table's two ends need one Slope
  MC_TOO_MANY_CAMS : WORD := 16#0613;
  MC_CAM_IN_USE : WORD := 16#0614;
  MC_BAD_CAM_ID : WORD := 16#0615;  // Wait for MC_CamTableSelect.Done
  MC_BAD_CAM_OFFSET : WORD := 16#0616;
  MC_BAD_CAM_SCALING : WORD := 16#0617;
  MC_BAD_CAM_RAMP : WORD := 16#0618;
  MC_CAM_RAMP_TOO_LATE : WORD := 16#0619;  // The master is past the start of the ramp
  MC_SLAVE_OFF_THE_CAM : WORD := 16#061A;  // Move it onto the curve first, or use mcRampIn

  // Groups
  MC_BAD_IDENT_IN_GROUP : WORD := 16#0701;  // It is 1, 2 or 3, and not yet taken
  MC_AXIS_CANNOT_JOIN : WORD := 16#0702;  // It is modulo or in a group, or the group was enabled
  MC_GROUP_INCOMPLETE : WORD := 16#0703;  // Add members 1 and 2 first
  MC_GROUP_DISABLED : WORD := 16#0704;  // Wait for MC_GroupEnable.Done
  MC_GROUP_MEMBER_FAULT : WORD := 16#0705;  // Another axis of its group has a fault
  MC_UNSUPPORTED_COORD_SYSTEM : WORD := 16#0706;
  MC_UNSUPPORTED_CIRC_MODE : WORD := 16#0707;
  MC_BAD_CIRCLE : WORD := 16#0708;  // No circle has these points
END_VAR

// Keep the first of several reasons.
FUNCTION NOTE_ERROR
  VAR_IN_OUT ErrorID : WORD; END_VAR
  VAR_INPUT Applies : BOOL; Reason : WORD; END_VAR
  IF Applies AND ErrorID = MC_NO_ERROR THEN
    ErrorID := Reason;
  END_IF;
END_FUNCTION
