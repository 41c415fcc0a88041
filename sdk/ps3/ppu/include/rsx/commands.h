/* The commands that clear, copy and flip. Those that draw need shaders, and are not here. */
#pragma once

#include <rsx/gcm_sys.h>

#define __RSX_COMMAND(name, ...) __LV2_ABSENT(void, name, gcmContextData*, ##__VA_ARGS__)
__RSX_COMMAND(rsxFlushBuffer);
__RSX_COMMAND(rsxResetCommandBuffer);
__RSX_COMMAND(rsxFinish, u32 reference);
__RSX_COMMAND(rsxSetWaitForIdle);
__RSX_COMMAND(rsxSetWaitLabel, u8 label, u32 value);
__RSX_COMMAND(rsxSetWriteBackendLabel, u8 label, u32 value);
__RSX_COMMAND(rsxSetWriteCommandLabel, u8 label, u32 value);
__RSX_COMMAND(rsxSetSurface, const gcmSurface*);
__RSX_COMMAND(rsxSetViewport, u16 x, u16 y, u16 width, u16 height, f32 min, f32 max, const f32* scale,
              const f32* offset);
__RSX_COMMAND(rsxSetViewportClip, u8 index, u16 width, u16 height);
__RSX_COMMAND(rsxSetScissor, u16 x, u16 y, u16 width, u16 height);
__RSX_COMMAND(rsxSetColorMask, u32 mask);
__RSX_COMMAND(rsxSetColorMaskMrt, u32 mask);
__RSX_COMMAND(rsxSetDepthFunc, u32 test);
__RSX_COMMAND(rsxSetDepthTestEnable, u32 on);
__RSX_COMMAND(rsxSetDepthWriteEnable, u32 on);
__RSX_COMMAND(rsxSetBlendEnable, u32 on);
__RSX_COMMAND(rsxSetBlendFunc, u16 from_color, u16 to_color, u16 from_alpha, u16 to_alpha);
__RSX_COMMAND(rsxSetBlendEquation, u16 color, u16 alpha);
__RSX_COMMAND(rsxSetClearColor, u32 color);
__RSX_COMMAND(rsxSetClearDepthStencil, u32 value);
__RSX_COMMAND(rsxSetClearDepthValue, u32 value);
__RSX_COMMAND(rsxClearSurface, u32 mask);
__RSX_COMMAND(rsxInlineTransfer, u32 to, const void* from, u32 words, u8 location);
__RSX_COMMAND(rsxSetTransferData, u8 mode, u32 to, u32 to_pitch, u32 from, u32 from_pitch, u32 length, u32 lines);
__RSX_COMMAND(rsxSetTransferImage, u8 mode, u32 to, u32 to_pitch, u32 to_x, u32 to_y, u32 from, u32 from_pitch,
              u32 from_x, u32 from_y, u32 width, u32 height, u32 pixel_size);
__RSX_COMMAND(rsxSetTransferScaleMode, u8 mode, u8 surface);
__RSX_COMMAND(rsxSetTransferScaleSurface, const gcmTransferScale*, const gcmTransferSurface*);
